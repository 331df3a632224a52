"""Telling a scanned page from a blank one, or from one with an illustration."""

from typing import Any

import numpy as np

PIXELS, STRIP = 1000, 120  # Along the page's longer side, and across a strip of it.
WHOLE_PAGE = 0.6
PAGE_OF_WRITING = 30  # In pieces of lines. A chart's labels make fewer.


def is_scan(page: Any, captioned: bool) -> bool:
    """For a page with next to no text. In doubt it is a scan, since a lost page is the worse."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_TEXT

    width, height = page.get_size()
    drawn = [thing for thing in page.get_objects() if thing.type != FPDF_PAGEOBJ_TEXT]
    if not drawn:
        return False
    bitmap = page.render(scale=PIXELS / max(width, height))
    pixels = bitmap.to_numpy()[..., :3].astype(np.int16)
    bitmap.close()
    grey = pixels.mean(axis=2)
    strips = (grey[:, left : left + STRIP] for left in range(0, grey.shape[1], STRIP))
    if sum(map(_lines_of_writing, strips)) >= PAGE_OF_WRITING:
        return True
    boxes = [thing.get_bounds() for thing in drawn if thing.type == FPDF_PAGEOBJ_IMAGE]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    if not boxes or (captioned and covered < WHOLE_PAGE * width * height):
        return False
    inked = pixels[grey < 245]
    if not inked.size:
        return True
    coloured = (np.ptp(inked, axis=1) > 70).mean() > 0.2
    # A photograph is dark or has a wide range of tones, where paper is light and even.
    low, middle, high = np.percentile(inked, [30, 50, 70])
    shaded = (high - low > 40 or middle < 100) and len(inked) > 0.1 * grey.size
    return not (coloured or shaded)


def _lines_of_writing(strip: np.ndarray) -> int:
    """Bands of rows that cross several strokes, between clear rows. A strip forgives a slant."""
    is_edge = strip[:, :-2] - strip[:, 2:] > 15
    strokes = (is_edge[:, 1:] & ~is_edge[:, :-1]).sum(axis=1)
    bands = np.flatnonzero(np.diff(strokes > 1, prepend=False, append=False)).reshape(-1, 2)
    return sum(4 <= end - top <= 40 and strokes[top:end].mean() > 4 for top, end in bands)

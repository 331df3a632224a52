"""Exact earth mover's distance from a block of sentences to its text, for CPU and GPU.

The cost is a metric, so the mass that a block shares with the text stays put:

    EMD(block, text) = (1 - p) * EMD(block, rest),    p = the block's share of the mass.

That leaves a k x (n - k) transportation problem, solved here by the simplex method. The larger
side are the *columns*, nodes 0 .. n_columns - 1, and the smaller side the *rows*, the nodes after
them. A basis is a spanning tree in which each node holds the flow to its parent and a bit set of
its descendants. Bit sets make a pivot cheap: the cycle is found by testing one bit, and the
potentials are updated by one masked, vectorized addition.

Masses and costs are fixed-point integers, so no step needs a tolerance. Rounding moves the result
by less than 1e-10 of the largest distance.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from ..util import kernel

# The low bits of a cost hold its column, so a plain minimum (which vectorizes) also finds where.
# The low bits of a mass hold a perturbation that rules out degenerate pivots, and so cycling.
LOW_BITS = 14
LOW_MASK = (1 << LOW_BITS) - 1
COST_UNITS = 2.0**35
MASS_UNITS = 2.0**47
INFINITE = 1 << 62

# These are plain Python to the CUDA simulator, and compile into any CPU or GPU kernel.
# They allocate nothing and return no array, so they can do without reference counting.
step = register_jitable(_nrt=False, forceinline=True, error_model="numpy")


class Workspace(NamedTuple):
    """Buffers that are reused from block to block."""

    sentence: np.ndarray  # node -> sentence
    parent: np.ndarray
    closed: np.ndarray  # nodes in the order in which the first tree took them
    unplaced: np.ndarray  # mass
    flow: np.ndarray  # between a node and its parent
    potential: np.ndarray
    below: np.ndarray  # [64-bit word, node]: the node and its descendants
    cost: np.ndarray  # [row, column], flattened


@step
def workspace_length(n: int) -> int:
    return 3 * n + n * ((n + 63) // 64) + n * n // 4


@register_jitable
def carve_workspace(indices: np.ndarray, numbers: np.ndarray, n: int) -> Workspace:
    """Lay a workspace over 3n uint32 `indices` and `workspace_length(n)` int64 `numbers`."""
    cost_start = 3 * n + n * ((n + 63) // 64)
    return Workspace(
        indices[:n],
        indices[n : 2 * n],
        indices[2 * n :],
        numbers[:n],
        numbers[n : 2 * n],
        numbers[2 * n : 3 * n],
        numbers[3 * n : cost_start],
        numbers[cost_start:],
    )


@step
def _at(major: int, width: int, minor: int) -> np.uint64:
    # An unsigned index spares the test for negative ones, which would stop vectorization.
    return np.uint64(major * width + minor)


@step
def _bit(node: int) -> np.int64:
    return np.int64(1) << (node & 63)


@step
def _load_masses(work: Workspace, mass: np.ndarray, n: int, n_columns: int) -> tuple[float, float]:
    """Scale both sides to the same total, and return the rows' and the columns' own totals."""
    row_mass, column_mass, heaviest = 0.0, 0.0, 0
    for column in range(n_columns):
        column_mass += mass[work.sentence[column]]
        if mass[work.sentence[column]] > mass[work.sentence[heaviest]]:
            heaviest = column
    for row in range(n_columns, n):
        row_mass += mass[work.sentence[row]]
    row_scale, column_scale = MASS_UNITS / row_mass, MASS_UNITS / column_mass
    surplus = 0
    for row in range(n_columns, n):
        work.unplaced[row] = (np.int64(mass[work.sentence[row]] * row_scale) << LOW_BITS) + 1
        surplus += work.unplaced[row]
    for column in range(n_columns):
        units = np.int64(mass[work.sentence[column]] * column_scale) + 1
        work.unplaced[column] = units << LOW_BITS
        surplus -= work.unplaced[column]
    work.unplaced[heaviest] += surplus
    return row_mass, column_mass


@step
def _load_costs(
    work: Workspace, distances: np.ndarray, scale: float, n_rows: int, n_columns: int
) -> None:
    """Copy the costs, and start each column's potential at its mean cost."""
    for column in range(n_columns):
        work.potential[column] = 0
    for row in range(n_rows):
        source = work.sentence[n_columns + row]
        for column in range(n_columns):
            cost = np.int64(distances[source, work.sentence[column]] * scale) << LOW_BITS
            work.cost[_at(row, n_columns, column)] = cost + column
            work.potential[column] += cost
    share = 1.0 / n_rows
    for column in range(n_columns):
        work.potential[column] = np.int64(work.potential[column] * share) & ~LOW_MASK


@step
def _cheapest(work: Workspace, row: int, n_columns: int) -> int:
    """The row's lowest cost less column potential, with that column in the low bits."""
    lowest = INFINITE
    for column in range(n_columns):
        lowest = min(lowest, work.cost[_at(row, n_columns, column)] - work.potential[column])
    return lowest


@step
def _grow_first_tree(work: Workspace, n: int, n_columns: int) -> None:
    """Fill row after row from its cheapest open columns. A node hangs from the one it closed on."""
    n_words = (n + 63) >> 6
    for index in range(n * n_words):
        work.below[index] = 0
    for node in range(n):
        work.below[_at(node >> 6, n, node)] = _bit(node)
    row = n_columns
    for turn in range(n - 1):
        column = _cheapest(work, row - n_columns, n_columns) & LOW_MASK
        if work.unplaced[row] < work.unplaced[column]:
            child, parent = row, column
            row += 1
        else:
            child, parent = column, row
            work.potential[column] = -INFINITE
        work.flow[child] = work.unplaced[child]
        work.unplaced[parent] -= work.unplaced[child]
        work.parent[child] = parent
        work.closed[turn] = child
        for word in range(n_words):
            work.below[_at(word, n, parent)] |= work.below[_at(word, n, child)]
    root = n - 1
    work.parent[root], work.flow[root], work.potential[root] = root, 0, 0
    for turn in range(n - 2, -1, -1):
        child = int(work.closed[turn])
        parent = int(work.parent[child])
        edge = _at(max(child, parent) - n_columns, n_columns, min(child, parent))
        cost = work.cost[edge] & ~LOW_MASK
        work.potential[child] = work.potential[parent] + (cost if child < parent else -cost)


@step
def _find_cycle(
    work: Workspace, n: int, n_columns: int, row: int, column: int
) -> tuple[int, int, int]:
    """The top of the cycle that an edge closes, the node whose flow runs out first, that flow."""
    amount, leaving = INFINITE, 0
    top = row
    while not work.below[_at(column >> 6, n, top)] & _bit(column):
        flow = work.flow[np.uint64(top)] if top >= n_columns else INFINITE
        leaving = top if flow < amount else leaving
        amount = min(amount, flow)
        top = int(work.parent[np.uint64(top)])
    node = column
    while node != top:
        flow = work.flow[np.uint64(node)] if node < n_columns else INFINITE
        leaving = node if flow < amount else leaving
        amount = min(amount, flow)
        node = int(work.parent[np.uint64(node)])
    return top, leaving, amount


@step
def _update_path(
    work: Workspace, n: int, n_columns: int, node: int, top: int, moved: int, row_gain: int
) -> None:
    """From `node` up to `top`, shift the flows and toggle the subtree under `moved`."""
    while node != top:
        work.flow[np.uint64(node)] += row_gain if node >= n_columns else -row_gain
        for word in range((n + 63) >> 6):
            work.below[_at(word, n, node)] ^= work.below[_at(word, n, moved)]
        node = int(work.parent[np.uint64(node)])


@step
def _pivot(work: Workspace, n: int, n_columns: int, row: int, column: int, saving: int) -> None:
    """Add an edge, and hang from it the subtree that was under the edge that empties."""
    n_words = (n + 63) >> 6
    top, leaving, amount = _find_cycle(work, n, n_columns, row, column)
    if leaving >= n_columns:
        inside, outside, shift, row_loss = row, column, saving, amount
    else:
        inside, outside, shift, row_loss = column, row, -saving, -amount
    for word in range(n_words):
        bits = work.below[_at(word, n, leaving)]
        for lane in range(min(64, n - 64 * word)):
            work.potential[_at(word, 64, lane)] += shift if (bits >> lane) & 1 else 0
    _update_path(work, n, n_columns, outside, top, leaving, row_loss)
    _update_path(work, n, n_columns, int(work.parent[leaving]), top, leaving, -row_loss)

    # The path from `inside` to `leaving` turns over. Each node on it keeps the subtree less what
    # was under its former child; `unplaced` is free by now and carries that along.
    for word in range(n_words):
        work.unplaced[word] = 0
    node, parent, flow = inside, outside, amount
    while parent != leaving:
        here = np.uint64(node)
        old_parent, old_flow = int(work.parent[here]), work.flow[here]
        work.parent[here], work.flow[here] = parent, flow
        for word in range(n_words):
            old_below = work.below[_at(word, n, node)]
            work.below[_at(word, n, node)] = work.below[_at(word, n, leaving)] ^ work.unplaced[word]
            work.unplaced[word] = old_below
        flow = old_flow - (row_loss if node >= n_columns else -row_loss)
        node, parent = old_parent, node


@step
def _optimize(work: Workspace, n: int, n_columns: int) -> None:
    """Pivot on the best edge of a few rows at a time, until a whole round finds none."""
    n_rows = n - n_columns
    rows_per_search = min(n_rows, 1 + (128 + 2 * n) // n_columns)
    row, optimal_rows = 0, 0
    while optimal_rows < n_rows:
        best, best_row = 0, 0
        for _ in range(rows_per_search):
            reduced = _cheapest(work, row, n_columns) + work.potential[np.uint64(n_columns + row)]
            best_row = row if reduced < best else best_row
            best = min(best, reduced)
            row = row + 1 if row + 1 < n_rows else 0
        if best < 0:
            _pivot(work, n, n_columns, n_columns + best_row, best & LOW_MASK, -(best & ~LOW_MASK))
            optimal_rows = 0
        else:
            optimal_rows += rows_per_search


@step
def solve_block(
    distances: np.ndarray, largest: float, mass: np.ndarray, block: np.ndarray, work: Workspace
) -> float:
    """EMD(block, text) for n x n `distances` up to `largest`, n positive masses and n booleans."""
    n, size = len(mass), 0
    for sentence in range(n):
        size += int(block[sentence])
    if size == n or largest == 0:
        return 0.0
    block_is_rows = 2 * size <= n
    n_columns = max(size, n - size)
    column, row = 0, n_columns
    for sentence in range(n):
        is_row = int(block[sentence] == block_is_rows)
        work.sentence[np.uint64(row if is_row else column)] = sentence
        row += is_row
        column += 1 - is_row

    row_mass, column_mass = _load_masses(work, mass, n, n_columns)
    _load_costs(work, distances, COST_UNITS / largest, n - n_columns, n_columns)
    _grow_first_tree(work, n, n_columns)
    _optimize(work, n, n_columns)

    total = 0.0
    for node in range(n):
        total += work.flow[node] * distances[work.sentence[node], work.sentence[work.parent[node]]]
    rest = (column_mass if block_is_rows else row_mass) / (row_mass + column_mass)
    return rest * total / (MASS_UNITS * (1 << LOW_BITS))


# Numba's cache watches one file, so the CPU loop stays beside the code that it inlines.
@kernel
def solve_blocks(
    distances: np.ndarray, largest: float, mass: np.ndarray, blocks: np.ndarray
) -> np.ndarray:
    n = len(mass)
    work = carve_workspace(np.empty(3 * n, np.uint32), np.empty(workspace_length(n), np.int64), n)
    result = np.empty(len(blocks))
    for index in range(len(blocks)):
        result[index] = solve_block(distances, largest, mass, blocks[index], work)
    return result

"""How an organization model is stored."""

from pathlib import Path

from ..significance.settings import CurveSettings
from ..storage import Store
from .content import ContentWeights
from .kernels import RadialKernel
from .model import OrganizationModel, Source
from .order import OrderModel
from .penalties import Penalties
from .reading import Reader
from .recipes import FullRecipe, PaperRecipe
from .regression import Regression
from .scale import Scale
from .scope import Scope
from .substance import SubstanceModel
from .svm import Classifier
from .unity import UnityModel

DEFAULT_MODEL = Path(__file__).parent / "default"

PARTS: dict[str, type] = {
    "classifier": Classifier,
    "content": ContentWeights,
    "curves": CurveSettings,
    "full": FullRecipe,
    "kernel": RadialKernel,
    "order": OrderModel,
    "paper": PaperRecipe,
    "penalties": Penalties,
    "reader": Reader,
    "regression": Regression,
    "scale": Scale,
    "scope": Scope,
    "source": Source,
    "substance": SubstanceModel,
    "unity": UnityModel,
}

STORE = Store(OrganizationModel, 1, PARTS)

"""Find the Boolean networks that best fit perturbation time series.

Each command of boolfit is a function here, with the same options:

    fit = boolfit.identify("pkn.sif", table, normalize="fold")
    fit.networks[0].formulas
"""

from . import _core, commands
from . import results as results
from ._core import InputError, OptionError, Progress
from .commands import *  # noqa: F403
from .family import Family, UnknownFamilyError
from .networks import Network, Networks

__version__ = _core.version

__all__ = ["Family", "InputError", "Network", "Networks", "OptionError", "Progress", "UnknownFamilyError"]
__all__ += commands.__all__

InputError.__module__ = OptionError.__module__ = Progress.__module__ = __name__

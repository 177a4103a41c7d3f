"""The reference answers. `make notebooks` copies them into the notebooks in source/."""

import importlib
import inspect
import pkgutil
from typing import Any

# Every function of every assignment's module, by name.
FUNCTIONS = {
    name: function
    for found in pkgutil.iter_modules(__path__)
    for module in [importlib.import_module(f"{__name__}.{found.name}")]
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__ and not name.startswith("_")
}
globals().update(FUNCTIONS)
entropy: Any  # The function, which hides the module of the same name.


def __getattr__(name: str) -> Any:
    raise AttributeError(f"There is no reference solution called {name}.")

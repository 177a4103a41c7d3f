"""Return feedback through nbgrader's exchange."""

import glob
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback

from ..grading.assignment import EXCHANGE_FILES


class ReleaseFeedback(ExchangeReleaseFeedback):
    """nbgrader's own stops at the first student whose work came some other way."""

    src_path: str

    def copy_files(self) -> None:
        for folder in sorted(glob.glob(self.src_path)):
            if all(Path(folder, name).exists() for name in EXCHANGE_FILES):
                self.src_path = glob.escape(folder)
                super().copy_files()
            else:
                shown = Path(folder).relative_to(Path(folder).parents[2])
                self.log.warning(
                    "Skipped %s, as that work did not come through the exchange.", shown
                )

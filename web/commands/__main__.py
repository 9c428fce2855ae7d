"""`python -m web.commands` is `mothguard`, for a Windows that blocks the unsigned `mothguard.exe`."""

import sys

from web.commands.main import main

sys.exit(main())

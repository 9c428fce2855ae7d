"""`mothguard demo`, run beside this Mothguard, so that nothing of it mixes with the family's games."""

import atexit
import subprocess
import sys
import threading
from pathlib import Path

from referee.errors import InputError
from referee.messages import message

MOTHGUARD = sys.executable, "-c", "import sys; from web.commands.main import main; sys.exit(main())"
ARGUMENTS = ("demo",)
NO_HTTPS = message("server.no-https", "No tablet or phone can connect.")


class DemoProcess:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.RLock()

    def start(self, address: str, certificate: Path | None) -> str:
        """Afresh, on this address. Gives its pairing URL. Our `certificate` spares a second warning."""
        with self._lock:
            self.stop()
            command = [*MOTHGUARD, *ARGUMENTS, "--host", address, "--port", "0", "--no-browser"]
            command += ["--certificate", str(certificate)] if certificate else ["--plain-http"]
            self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            atexit.register(self.stop)
            for line in self._process.stdout or ():
                if line.startswith("https" if certificate else "http"):
                    return line.strip()
                if line.startswith(NO_HTTPS):
                    break
            self.stop()
        raise InputError(message("demo.failed", "The demo could not start. The laptop's terminal says why."))

    def stop(self) -> None:
        atexit.unregister(self.stop)
        process, self._process = self._process, None
        if process:
            with process:
                process.terminate()

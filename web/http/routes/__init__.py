"""The routes that the pages read and tap. Those that programs may use are listed in docs/api.md."""

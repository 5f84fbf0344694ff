"""Run the command line as `python -m aftertaste.cli`."""

from aftertaste.cli import main

main()

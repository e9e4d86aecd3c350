import sys

from privlab.cli import main

sys.exit(main())

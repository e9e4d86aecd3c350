"""Jupyter settings for Binder, where all of a learner's kernels share 1 or 2 GB."""

c = get_config()  # noqa: F821

c.LabApp.default_url = "/lab/tree/notebooks/00_start_here.ipynb"
c.ContentsManager.pre_save_hook = "privlab._saving.before_save"

# Closing a notebook's tab leaves its kernel running. A kernel with an open tab is spared.
c.MappingKernelManager.cull_idle_timeout = 120
c.MappingKernelManager.cull_interval = 30
c.MappingKernelManager.cull_connected = False

import numpy as np
def is_z_up(*a): return False

"""The typed gazetteer of GazSelfAttn (sections 3.2 and 3.3). Only `build` needs the store."""

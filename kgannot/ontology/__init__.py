"""Classes to types, types to domains and coarse labels: tables that users can override."""

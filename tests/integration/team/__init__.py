"""A package, so that its office stops when its tests are done."""

"""Which kinds of markup a post needs, after Chen, Chen, Sun, Xing and Li 2018."""

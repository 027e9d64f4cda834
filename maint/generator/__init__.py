"""Turns the modules' specs and counter tables into C. It holds no behaviour of its own."""

"""Dump reading, pair mining, synthetic errors, training and evaluation."""

"""The workshop: simulators, data sets, card art, training and evaluation. It is not in the wheel."""

"""From a bill of quantities to a carbon account."""

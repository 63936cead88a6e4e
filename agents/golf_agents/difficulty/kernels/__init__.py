"""The mistakes' compiled code. It has a folder of its own because an edit to any file here recompiles it."""

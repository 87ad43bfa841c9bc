"""An import path that programs written against earlier releases rely on."""

"""The Game interface and the games behind it. Rules only; pilots are in `players`."""

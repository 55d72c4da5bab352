"""A QR code as text."""

import io

import segno


def qr_lines(text: str) -> list[str]:
    """Draw them white on black. In a light theme's colours the code is a negative, which some phones cannot read."""
    segno.make_qr(text).terminal(out=(code := io.StringIO()), compact=True, border=2)
    return code.getvalue().splitlines()

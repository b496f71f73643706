"""Names for the bytes of UTF-8 text, and for their bits. Kernels read text a byte at a time."""

ZERO, NINE, CAPITAL_A, CAPITAL_Z, SMALL_A, SMALL_Z = b"09AZaz"
NEWLINE, BLANK, DOUBLE_QUOTE, APOSTROPHE, ASTERISK, COMMA, HYPHEN, PERIOD, UNDERSCORE = b"\n \"'*,-._"
SMALL_BIT = 0x20  # Setting it makes an ASCII letter small.
BYTE_BITS, BYTE_MASK = 8, 0xFF

FIRST_NON_ASCII = 0x80
# A character's first byte tells its width, and holds the highest bits of its code point.
FIRST_OF_TWO_BYTES, FIRST_OF_THREE_BYTES, TWO_BYTE_PAYLOAD = 0xC0, 0xE0, 0x1F
# Each further byte has a mark in its two highest bits, and six bits of the code point.
MARK_MASK, CONTINUATION_MARK, PAYLOAD_MASK, PAYLOAD_BITS = 0xC0, 0x80, 0x3F, 6
# The first bytes of À and of the general punctuation, such as dashes. Those between them mostly begin letters.
LETTERS_LEAD, PUNCTUATION_LEAD = 0xC3, 0xE2

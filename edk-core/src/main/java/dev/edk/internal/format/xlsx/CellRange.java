package dev.edk.internal.format.xlsx;

import dev.edk.diagnostic.Limits;

/** A rectangle of a sheet's cells. Rows count from 1 and columns from 0, and both ends belong to it. */
record CellRange(long top, int left, long bottom, int right) {
    private static final int LETTERS = 26;

    /** From "B2:D5" or "B2". Throws {@link NumberFormatException} at other text. */
    static CellRange of(String reference) {
        String plain = reference.replace("$", "");
        String first = plain.substring(0, plain.contains(":") ? plain.indexOf(':') : plain.length());
        String last = plain.substring(plain.indexOf(':') + 1);
        return new CellRange(row(first), column(first), row(last), column(last));
    }

    private static long row(String cell) {
        return Long.parseLong(cell.replaceFirst("^[A-Za-z]+", ""));
    }

    /** The column of a cell such as "B2". */
    static int column(String cell) {
        int column = 0;
        for (int i = 0; i < cell.length() && cell.charAt(i) > '9' && column <= Limits.COLUMNS; i++) {
            column = column * LETTERS + Character.toUpperCase(cell.charAt(i)) - 'A' + 1;
        }
        if (column < 1 || column > Limits.COLUMNS) {
            throw new NumberFormatException(cell);
        }
        return column - 1;
    }

    boolean holds(long row, int column) {
        return row >= top && row <= bottom && column >= left && column <= right;
    }
}

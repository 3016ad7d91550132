package dev.edk.cli.report;

import dev.edk.internal.describe.Derivation;
import java.util.regex.Pattern;

/** The ids of places in the page. They are made from names, so a link to one holds for the next report too. */
final class Anchors {
    private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9.]");

    private Anchors() {}

    static String of(String stream) {
        return UNSAFE.matcher(stream)
                .replaceAll(found -> found.group().equals(" ")
                        ? "-"
                        : "_" + Integer.toHexString(found.group().codePointAt(0)) + "_");
    }

    static String of(Derivation.Column column) {
        return of(column.stream()) + "/" + of(column.name());
    }
}

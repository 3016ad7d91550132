package dev.edk.internal.engine;

import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Quoting;
import dev.edk.type.Field;
import java.nio.file.Path;
import java.util.List;

/** Parquet files and the columns to read from them. {@code shared} says that every machine of a cluster sees them where they lie. */
public record Table(List<Path> files, List<Field> fields, boolean shared) {
    public Table(List<Path> files, List<Field> fields) {
        this(files, fields, false);
    }

    /** The columns that a scan adds: a row's number within its file, and that file's absolute path. */
    public static final String POSITION = Layout.POSITION;

    public static final String PATH = Layout.PATH;

    /** The SQL of {@link #POSITION}, given that of a row's number in its Parquet file. */
    public static String position(String rowNumber, List<Field> fields, Quoting quoting) {
        return fields.contains(Layout.FILE_START)
                ? rowNumber + " - coalesce(" + quoting.name(Layout.FILE_START.name()) + ", 0)"
                : rowNumber;
    }

    /** The SQL of what follows a folder in {@link #PATH}, with slashes, for an engine that spells paths with this separator. */
    public static String pathWithin(String folder, String separator, Quoting quoting) {
        String prefix = folder.endsWith(separator) ? folder : folder + separator;
        String rest = "substring(" + PATH + ", " + (prefix.codePointCount(0, prefix.length()) + 1) + ")";
        return separator.equals("/") ? rest : "replace(" + rest + ", " + quoting.text(separator) + ", '/')";
    }
}

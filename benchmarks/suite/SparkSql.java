package suite;

import java.util.ArrayList;
import java.util.List;

/** The same SQL on Spark with two cores. Spark is reached by reflection, so that only this run needs its jars. */
public final class SparkSql {
    private SparkSql() {}

    /** Takes the CSV file and the output folder. */
    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> sessions = Class.forName("org.apache.spark.sql.SparkSession");
        Object builder = sessions.getMethod("builder").invoke(null);
        Object session = builder.getClass().getMethod("getOrCreate").invoke(builder);
        List<String> statements = new ArrayList<>(List.of(
                "CREATE TEMP VIEW raw (" + HandSql.COLUMNS + ") USING csv OPTIONS (path '" + args[0]
                        + "', header 'true')",
                store(args[1], "source", "SELECT * FROM raw"),
                "CREATE TEMP VIEW x USING parquet OPTIONS (path '" + args[1] + "/source')"));
        HandSql.TEN.forEach(name -> statements.add(store(
                args[1],
                name,
                HandSql.query(name)
                        .replace("quantile_disc(v3, -0.5)", "percentile_disc(0.5) WITHIN GROUP (ORDER BY v3 DESC)"))));
        for (String sql : statements) {
            sessions.getMethod("sql", String.class).invoke(session, sql);
        }
        sessions.getMethod("stop").invoke(session);
    }

    private static String store(String folder, String name, String query) {
        return "INSERT OVERWRITE DIRECTORY '" + folder + "/" + name + "' USING parquet " + query;
    }
}

package service;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What {@link Billing} does, as one would write it for PostgreSQL. */
record BillingByHand(Connection connection) implements AutoCloseable {
    static BillingByHand start(Postgres server) throws SQLException {
        Connection connection = server.connect();
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    DROP TABLE IF EXISTS uses, plans, bills, positions;
                    CREATE TABLE uses (id bigserial PRIMARY KEY, tenant text NOT NULL, units bigint NOT NULL);
                    CREATE TABLE plans (tenant text PRIMARY KEY, cents bigint NOT NULL);
                    CREATE TABLE bills (tenant text PRIMARY KEY, cents bigint NOT NULL);
                    CREATE TABLE positions AS SELECT 0::bigint AS sequence;
                    INSERT INTO plans SELECT 'tenant ' || i, 1 + i %% 7 FROM generate_series(0, %d) i;
                    ANALYZE plans""".formatted(Billing.TENANTS - 1));
        }
        connection.setAutoCommit(false);
        return new BillingByHand(connection);
    }

    void write(long sequence) throws SQLException {
        List<Billing.Use> uses = Billing.uses(sequence);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO uses (tenant, units) VALUES (?, ?)");
                PreparedStatement upsert = connection.prepareStatement("""
                        INSERT INTO bills SELECT tenant, sum(units * cents) FROM unnest(?, ?) AS arrived (tenant, units) JOIN plans USING (tenant) GROUP BY tenant
                        ON CONFLICT (tenant) DO UPDATE SET cents = bills.cents + excluded.cents""");
                PreparedStatement position = connection.prepareStatement("UPDATE positions SET sequence = ?")) {
            for (Billing.Use use : uses) {
                insert.setString(1, use.tenant());
                insert.setLong(2, use.units());
                insert.addBatch();
            }
            insert.executeBatch();
            upsert.setObject(1, uses.stream().map(Billing.Use::tenant).toArray(String[]::new));
            upsert.setObject(2, uses.stream().mapToLong(Billing.Use::units).toArray());
            upsert.execute();
            position.setLong(1, sequence);
            position.execute();
        }
        connection.commit();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}

package dev.edk.tests.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** An embedded database that commits on DDL. */
class H2Test extends SourceCases {
    @Override
    Server start(Path folder) {
        return Server.h2(folder);
    }

    @Test
    void aSinkMakesTheDatabaseAndFindsATableWhoseNameWasFolded() {
        Jdbc local = Server.login("jdbc:h2:./out/local");
        TemplatePart first = new SinkBuilder("Out").table(local, "first").from(items("Items", 1));
        box.edk.plan(Template.of(first), box.root, Sandbox.options());
        assertThat(box.root.resolve("out")).doesNotExist();
        box.deploy(first);
        Server made = new Server("jdbc:h2:" + box.root.resolve("out/local"), () -> {});
        assertThat(made.sql("CREATE TABLE folded (id bigint, label text)", "SELECT * FROM \"first\""))
                .containsExactly("1,n1");
        overwrite(new SinkBuilder("Out").table(local, "public.folded").from(items("Items", 2)));
        assertThat(made.sql("SELECT * FROM folded")).containsExactly("2,n2");
        box.deploy(new SourceBuilder("Rows").query(ItemFields.TYPE, local, "SELECT * FROM folded"));
        assertThat(box.rows("Source.Rows")).containsExactly("2,n2");
    }
}

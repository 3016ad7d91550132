package dev.edk.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.graph.Provenance;
import dev.edk.internal.text.Text;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretsTest {
    @Test
    void aSecretStaysHiddenWhereverAMessageIsCut() {
        Secrets secrets = new Secrets(List.of("QXZJ0123456789"));
        String message = "is one of QXZJ0123456789, and so on";
        for (int length = 1; length <= message.length(); length++) {
            assertThat(secrets.mask(Text.shorten(message, length)))
                    .doesNotContain("QXZJ")
                    .doesNotContainPattern("\\d");
        }
        assertThat(secrets.mask("QXZJ01 is another text…")).isEqualTo("QXZJ01 is another text…");
    }

    @Test
    void eachCutIsHiddenAndTheRestStays() {
        assertThat(new Secrets(List.of("QXZJ0123456789")).mask("a QXZJ01… b QXZ… c QXZJ… d"))
                .isEqualTo("a " + Provenance.HIDDEN + "… b QXZ… c " + Provenance.HIDDEN + "… d");
    }
}

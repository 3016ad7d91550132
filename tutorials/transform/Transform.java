package transform;

import dev.edk.dsl.*;
import java.math.BigDecimal;
import java.math.RoundingMode;

public final class Transform implements TemplateDefinition {

    @Override
    public Template define(Variables vars) {
        var net = new SourceBuilder("Net").value(new BigDecimal("80.00")).outputStream();
        var rate = new SourceBuilder("Rate").value(new BigDecimal("0.19")).outputStream();
        var gross = new PipelineBuilder("Gross")
                .from(net)
                .transform(amount -> amount.plus(amount.times(rate.value())).round(2, RoundingMode.HALF_UP));
        return Template.of(gross);
    }
}

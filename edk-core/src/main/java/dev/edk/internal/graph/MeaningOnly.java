package dev.edk.internal.graph;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Step;
import java.util.List;
import java.util.Set;

/**
 * Lets a writer with this class as an attribute leave out what does not bear on a part's meaning. A second mapper could do that too,
 * but would study every class again at each start.
 */
final class MeaningOnly extends BeanSerializerModifier {
    private static final long serialVersionUID = 1;
    private static final List<Class<?>> PARTS =
            List.of(Node.class, Step.class, StreamDefinition.class, SinkDefinition.class);
    private static final Set<String> LEFT_OUT = Set.of("at", "authorCall", "descriptions", "formerNames", "purpose");

    @Override
    public List<BeanPropertyWriter> changeProperties(
            SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> properties) {
        if (PARTS.stream().anyMatch(part -> part.isAssignableFrom(bean.getBeanClass()))) {
            properties.replaceAll(
                    property -> LEFT_OUT.contains(property.getName()) ? new Omissible(property) : property);
        }
        return properties;
    }

    private static final class Omissible extends BeanPropertyWriter {
        private static final long serialVersionUID = 1;

        Omissible(BeanPropertyWriter property) {
            super(property);
        }

        @Override
        public void serializeAsField(Object bean, JsonGenerator json, SerializerProvider provider) throws Exception {
            if (provider.getAttribute(MeaningOnly.class) == null) {
                super.serializeAsField(bean, json, provider);
            }
        }
    }
}

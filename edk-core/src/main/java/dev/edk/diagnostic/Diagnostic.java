package dev.edk.diagnostic;

import dev.edk.internal.text.Text;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One problem. {@code details} repeats the facts of the message for programs. */
public record Diagnostic(Code code, String message, Location location, String help, Map<String, String> details) {
    public Diagnostic {
        details = Collections.unmodifiableMap(new TreeMap<>(details));
    }

    /** Places the problem, unless it has a place already: the innermost place is the most exact. */
    public Diagnostic at(Location place) {
        return location.known() ? this : new Diagnostic(code, message, place, help, details);
    }

    public Diagnostic withMessage(String text) {
        return new Diagnostic(code, text, location, help, details);
    }

    public Diagnostic withHelp(String fix) {
        return new Diagnostic(code, message, location, fix, details);
    }

    public Diagnostic withDetail(String name, Object value) {
        Map<String, String> more = new TreeMap<>(details);
        more.put(name, value.toString());
        return new Diagnostic(code, message, location, help, more);
    }

    /** Says which stream the problem belongs to. */
    public Diagnostic inStream(String stream) {
        return details.containsKey("stream")
                ? this
                : new Diagnostic(code, stream + ": " + message, location, help, details).withDetail("stream", stream);
    }

    /** Points to the nearest of the names, if one is near to what was given. */
    public Diagnostic suggesting(String given, Collection<String> names) {
        return Text.nearest(given, names)
                .map(name -> withHelp("Did you mean " + Text.quote(name) + "?").withDetail("suggestion", name))
                .orElse(this);
    }

    public EdkException error() {
        return new EdkException(List.of(this));
    }

    /** The text for a terminal, under a heading such as "error". */
    public String render(String severity) {
        StringBuilder text = new StringBuilder(severity + "[" + code + "]: " + message.replace("\n", "\n  "));
        if (location.known()) {
            text.append("\n  --> ").append(location);
            location.callers()
                    .forEach(caller -> text.append("\n      called from ").append(caller));
        }
        if (!help.isEmpty()) {
            text.append("\n  help: ").append(help);
        }
        return text.toString().lines().map(Text::printable).collect(Collectors.joining("\n"));
    }

    /** The form in a JSON envelope. */
    public Map<String, Object> toJson() {
        Map<String, Object> facts = new LinkedHashMap<>(details);
        if (location.known()) {
            facts.put("file", location.file());
        }
        if (location.line() > 0) {
            facts.put("line", location.line());
        }
        if (!location.callers().isEmpty()) {
            facts.put(
                    "calledFrom",
                    location.callers().stream().map(Location::toString).toList());
        }
        facts.put("help", help);
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("code", code.name());
        json.put("message", message);
        json.put("details", facts);
        return json;
    }
}

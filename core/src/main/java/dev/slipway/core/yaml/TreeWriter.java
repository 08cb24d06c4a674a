package dev.slipway.core.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;
import tools.jackson.databind.JsonNode;

/** Writes a tree. The emitter quotes what would break the syntax; this, what would change type. */
final class TreeWriter {
  private static final DumpSettings SETTINGS = DumpSettings.builder().setSplitLines(false).build();

  /** Characters on which readers differ, and a start that would make a block's indent unclear. */
  private static final Pattern NEEDS_ESCAPES =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{FEFF}&&[^\\n]]|\\A\\s");

  /** The emitter writes these as they are in double quotes, where YAML 1.1 would alter them. */
  private static final Pattern LEFT_UNESCAPED = Pattern.compile("[\\x{85}\\p{Zl}\\p{Zp}\\x{FEFF}]");

  private final List<Event> events = new ArrayList<>();

  private TreeWriter() {}

  static String write(JsonNode tree) {
    TreeWriter writer = new TreeWriter();
    writer.events.add(new StreamStartEvent());
    writer.events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
    writer.add(tree);
    writer.events.add(new DocumentEndEvent(false));
    writer.events.add(new StreamEndEvent());
    String text = new Present(SETTINGS).emitToString(writer.events.iterator());
    return LEFT_UNESCAPED
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  private void add(JsonNode node) {
    if (node.isObject()) {
      events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      node.forEachEntry(
          (key, value) -> {
            addText(key);
            add(value);
          });
      events.add(new MappingEndEvent());
    } else if (node.isArray()) {
      events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      node.forEach(this::add);
      events.add(new SequenceEndEvent());
    } else if (node.isNumber()) {
      // YAML 1.1 takes Java's 1.0E10 for a string.
      addScalar(node.decimalValue().toPlainString(), ScalarStyle.PLAIN);
    } else if (node.isBoolean()) {
      addScalar(node.asString(), ScalarStyle.PLAIN);
    } else if (node.isNull() || node.isMissingNode()) {
      addScalar("null", ScalarStyle.PLAIN);
    } else {
      addText(node.asString());
    }
  }

  private void addText(String text) {
    if (NEEDS_ESCAPES.matcher(text).find() || !Scalars.isPlainlyText(text)) {
      addScalar(text, ScalarStyle.DOUBLE_QUOTED);
    } else {
      addScalar(text, text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN);
    }
  }

  private void addScalar(String text, ScalarStyle style) {
    ImplicitTuple untagged = new ImplicitTuple(true, true);
    events.add(new ScalarEvent(Optional.empty(), Optional.empty(), untagged, text, style));
  }
}

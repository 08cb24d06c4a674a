package dev.slipway.core.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Builds documents from the parser's events. Working from events lets it stop at a limit before it
 * has spent the memory or the stack. One reader reads one text.
 */
final class TreeReader {
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("^ *+-?\\xa0|^[^#'\"]*:\\xa0");
  private static final String STANDARD_TAG = "tag:yaml.org,2002:";
  private static final Set<String> TYPING_TAGS = Set.of("int", "float", "bool", "null");
  private static final int MOST_FINDINGS = 100;

  private record Value(JsonNode tree, Origin origin) {}

  private final String file;
  private final boolean keysMayRepeat;
  private final List<Finding> findings = new ArrayList<>();
  private final Map<Anchor, Value> anchors = new HashMap<>();
  private Iterator<Event> events = Collections.emptyIterator();
  private int line = 1;
  private int values;
  private long aliasedCharacters;

  TreeReader(String file, boolean keysMayRepeat) {
    this.file = file;
    this.keysMayRepeat = keysMayRepeat;
  }

  List<Document> read(String text) {
    // With a smaller buffer the parser takes quadratic time over a long scalar.
    LoadSettings settings =
        LoadSettings.builder()
            .setBufferSize(text.length() + 2)
            .setCodePointLimit(Integer.MAX_VALUE)
            .build();
    List<Document> documents = new ArrayList<>();
    try {
      events = new Parse(settings).parseString(text).iterator();
      while (events.hasNext()) {
        if (next() instanceof DocumentStartEvent) {
          document().ifPresent(documents::add);
        }
      }
    } catch (MarkedYamlEngineException e) {
      findings.add(orNoBreakSpace(Problems.syntax(file, e), text));
    } catch (YamlEngineException | IllegalArgumentException _) {
      findings.add(Problems.unparsed(new Position(file, line)));
    }
    if (!findings.isEmpty()) {
      throw new Failure(findings);
    }
    return List.copyOf(documents);
  }

  /** Text pasted from a web page has them. The parser trips on that line, or on the next. */
  private Finding orNoBreakSpace(Finding syntax, String text) {
    int tripped = requireNonNull(syntax.position()).line();
    List<String> lines = text.lines().limit(tripped).toList();
    return IntStream.rangeClosed(Math.max(1, tripped - 1), lines.size())
        .filter(number -> NO_BREAK_SPACE.matcher(lines.get(number - 1)).find())
        .mapToObj(
            number ->
                Problems.at(
                    new Position(file, number),
                    syntax.code(),
                    "A no-break space stands where YAML needs an ordinary one.",
                    "Type the spaces of this line anew."))
        .findFirst()
        .orElse(syntax);
  }

  private Optional<Document> document() {
    anchors.clear();
    Value root = value(next(), 0);
    boolean empty = root.tree().isNull() && "".equals(root.origin().text());
    return empty ? Optional.empty() : Optional.of(new Document(file, root.tree(), root.origin()));
  }

  private Event next() {
    Event event = events.next();
    event.getStartMark().ifPresent(mark -> line = mark.getLine() + 1);
    return event;
  }

  private Value value(Event start, int depth) {
    if (start instanceof AliasEvent alias) {
      return copyOf(alias.getAlias(), depth);
    }
    count(depth);
    Value value =
        switch (start) {
          case ScalarEvent scalar ->
              new Value(scalar(scalar), new Origin(line, scalar.getValue(), Map.of()));
          case MappingStartEvent _ -> mapping(depth);
          default -> sequence(depth);
        };
    ((NodeEvent) start).getAnchor().ifPresent(anchor -> anchors.put(anchor, value));
    return value;
  }

  private JsonNode scalar(ScalarEvent event) {
    String text = event.getValue();
    String tag = event.getTag().orElse("").replace(STANDARD_TAG, "");
    if (tag.equals("binary")) {
      return StringNode.valueOf(new String(Base64.getMimeDecoder().decode(text), UTF_8));
    }
    if (!(tag.isEmpty() ? event.isPlain() : TYPING_TAGS.contains(tag))) {
      return StringNode.valueOf(text);
    }
    if (Scalars.isNotFinite(text)) {
      report(line, "yaml-syntax", "The number is not finite.", "Put it in quotes if it is text.");
    }
    return Scalars.resolve(text);
  }

  private Value sequence(int depth) {
    ArrayNode items = Json.array();
    Origin origin = new Origin(line, null, new HashMap<>());
    for (Event event = next(); !(event instanceof CollectionEndEvent); event = next()) {
      Value item = value(event, depth + 1);
      origin.children().put(String.valueOf(items.size()), item.origin());
      items.add(item.tree());
    }
    return new Value(items, origin);
  }

  private Value mapping(int depth) {
    ObjectNode entries = Json.object();
    Origin origin = new Origin(line, null, new HashMap<>());
    Map<String, Integer> written = new HashMap<>();
    for (Event event = next(); !(event instanceof CollectionEndEvent); event = next()) {
      int keyLine = line;
      JsonNode key = value(event, depth + 1).tree();
      Value entry = value(next(), depth + 1);
      if (event instanceof ScalarEvent plain && plain.isPlain() && plain.getValue().equals("<<")) {
        merge(entry, entries, origin);
      } else if (key.isContainer() || key.isNull()) {
        report(
            keyLine,
            "yaml-syntax",
            "A key is null, a list or a map.",
            "Put it in quotes if it is text, or fill it in if it is a template's placeholder.");
      } else if (written.putIfAbsent(key.asString(), keyLine) != null && !keysMayRepeat) {
        report(
            keyLine,
            "yaml-duplicate-key",
            "The key repeats the one on line " + written.get(key.asString()) + ".",
            "Keep one of the two, or put `---` between them if they belong to two documents.");
      } else {
        entries.set(key.asString(), entry.tree());
        origin.children().put(key.asString(), entry.origin().onLine(keyLine));
      }
    }
    return new Value(entries, origin);
  }

  /** A map's own keys win over merged ones, and an earlier merged map wins over a later one. */
  private void merge(Value merged, ObjectNode entries, Origin origin) {
    boolean several = merged.tree().isArray();
    for (int i = 0; i < (several ? merged.tree().size() : 1); i++) {
      Value source = several ? child(merged, merged.tree().path(i), String.valueOf(i)) : merged;
      if (!source.tree().isObject()) {
        report(
            source.origin().line(),
            "yaml-syntax",
            "Only maps can be merged.",
            "Give `<<` a map, or a list of maps.");
      }
      for (Map.Entry<String, JsonNode> entry : source.tree().properties()) {
        entries.putIfAbsent(entry.getKey(), entry.getValue());
      }
      source.origin().children().forEach(origin.children()::putIfAbsent);
    }
  }

  private static Value child(Value parent, JsonNode tree, String name) {
    return new Value(tree, requireNonNull(parent.origin().children().get(name)));
  }

  /** A copy, so that changing one part of a tree never changes another. */
  private Value copyOf(Anchor anchor, int depth) {
    Value anchored = anchors.get(anchor);
    if (anchored == null) {
      report(
          line,
          "yaml-syntax",
          "An alias names no anchor that is complete before it.",
          "Define the anchor first, or put the value in quotes if it is text.");
      return new Value(StringNode.valueOf(""), new Origin(line, "", Map.of()));
    }
    countCopy(anchored.origin(), depth);
    return new Value(anchored.tree().deepCopy(), anchored.origin().onLine(line));
  }

  private void countCopy(Origin origin, int depth) {
    aliasedCharacters += Objects.toString(origin.text(), "").length();
    count(depth);
    origin
        .children()
        .forEach(
            (name, child) -> {
              aliasedCharacters += name.length();
              countCopy(child, depth + 1);
            });
  }

  private void count(int depth) {
    values++;
    if (depth > Limits.DEPTH) {
      throw refusal("yaml-too-deep", "Values nest more than " + Limits.DEPTH + " deep.");
    }
    if (values > Limits.VALUES || aliasedCharacters > Limits.SIZE) {
      throw refusal(
          "yaml-too-large",
          "With its aliases expanded, the input exceeds %s values or %s MiB."
              .formatted(Limits.VALUES, Limits.MEBIBYTES));
    }
  }

  private Failure refusal(String code, String message) {
    return new Failure(
        Problems.at(
            new Position(file, line),
            code,
            message,
            "Check that this is the right file, or simplify it."));
  }

  private void report(int at, String code, String message, String fix) {
    if (findings.size() < MOST_FINDINGS) {
      findings.add(Problems.at(new Position(file, at), code, message, fix));
    }
  }
}

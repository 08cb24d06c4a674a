package dev.slipway.aws.kept;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Words;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes one field of a manifest, as {@code --set spec.a[0].b=value} and {@code --unset} ask. */
public final class Assignment {
  private static final Pattern STEP =
      Pattern.compile("([\\w-]+)(?:\\[(\\d{1,4}|\\*)])?(?:\\.(.+))?");

  /** Maps whose keys are the user's own, and so may hold dots. */
  private static final Pattern MAPS =
      Pattern.compile(
          "\\w*([lL]abels|[aA]nnotations|Reserved)|featureGates|runtimeConfig|extraConfig|additionalPolicies");

  private static final Pattern LISTS =
      Pattern.compile(
          "\\w+(Access|Sans|CIDRs|Groups|Plugins|Suites|Audiences|Processes|Parameters|Sysctls|Nameservers)|subnets|taints|packages|instances|controllers");

  private final String option;
  private final @Nullable String value;

  private Assignment(String option, @Nullable String value) {
    this.option = option;
    this.value = value;
  }

  /** As in kOps, a value is added to a list, and several may have commas between them. */
  public static Manifest set(Manifest manifest, String assignment) {
    String[] sides = assignment.split("=", 2);
    if (sides.length < 2) {
      throw new Assignment("--set", null).invalid("It has no value.");
    }
    return new Assignment("--set " + Words.shown(sides[0]), sides[1]).apply(manifest, sides[0]);
  }

  public static Manifest unset(Manifest manifest, String path) {
    return new Assignment("--unset " + Words.shown(path), null).apply(manifest, path);
  }

  /** The map under the key, which is made if there is none. */
  static ObjectNode map(ObjectNode parent, String key) {
    return parent.get(key) instanceof ObjectNode map ? map : parent.putObject(key);
  }

  private Manifest apply(Manifest manifest, String path) {
    String own = path.replaceFirst("^cluster\\.", "");
    return manifest.with(
        tree -> change(tree, own.matches("(spec|metadata)\\b.*") ? own : "spec." + own));
  }

  private void change(ObjectNode parent, String path) {
    Matcher step = STEP.matcher(path);
    if (!step.matches()) {
      throw invalid("This is not the path of a field.");
    }
    String key =
        parent.propertyNames().stream()
            .filter(step.group(1)::equalsIgnoreCase)
            .findFirst()
            .orElse(step.group(1));
    String rest = step.group(3);
    if (value == null && !parent.has(key)) {
      throw invalid("'" + key + "' is not set.");
    }
    if (step.group(2) != null) {
      items(parent, key, step.group(2), rest);
    } else if (MAPS.matcher(key).matches() && (rest != null || value != null)) {
      entry(map(parent, key), rest);
    } else if (rest != null) {
      if (parent.hasNonNull(key) && !parent.get(key).isObject()) {
        throw invalid("'" + key + "' is not a map.");
      }
      change(map(parent, key), rest);
    } else if (value == null) {
      parent.remove(key);
    } else if (parent.path(key).isArray() || LISTS.matcher(key).matches()) {
      ArrayNode list = list(parent, key);
      Stream.of(value.split(",", -1))
          .filter(item -> !item.isEmpty() && !Json.strings(list).contains(item))
          .forEach(list::add);
    } else {
      parent.set(key, typed(value));
    }
  }

  private void entry(ObjectNode map, @Nullable String key) {
    if (value == null) {
      if (map.remove(key) == null) {
        throw invalid("It is not set.");
      }
    } else if (key != null) {
      map.put(key, value);
    } else if (value.contains("=")) {
      map.put(value.substring(0, value.indexOf('=')), value.substring(value.indexOf('=') + 1));
    } else {
      throw invalid("A map takes KEY=VALUE.");
    }
  }

  private void items(ObjectNode parent, String key, String index, @Nullable String rest) {
    ArrayNode list = list(parent, key);
    boolean all = index.equals("*");
    int first = all ? 0 : Integer.parseInt(index);
    if (!all && first == list.size() && value != null) {
      list.addObject();
    }
    if (first >= list.size()) {
      throw invalid("'%s' has %s.".formatted(key, Prose.count(list.size(), "item")));
    }
    for (int i = all ? list.size() - 1 : first; i >= first; i--) {
      if (rest == null && value == null) {
        list.remove(i);
      } else if (rest == null) {
        list.set(i, typed(requireNonNull(value)));
      } else if (list.get(i) instanceof ObjectNode item) {
        change(item, rest);
      } else {
        throw invalid("The items of '" + key + "' have no fields.");
      }
    }
  }

  private static ArrayNode list(ObjectNode parent, String key) {
    JsonNode old = parent.path(key);
    if (old instanceof ArrayNode list) {
      return list;
    }
    return old.isMissingNode() || old.isNull()
        ? parent.putArray(key)
        : parent.putArray(key).add(old);
  }

  private static JsonNode typed(String text) {
    return text.matches("true|false|0|-?[1-9]\\d{0,8}|\\{}") ? Json.parse(text) : Json.tree(text);
  }

  private Failure invalid(String message) {
    return new Failure(
        Finding.error(
            "assignment-invalid",
            option,
            message,
            "Write it like --set spec.kubelet.maxPods=50 or --unset spec.sshAccess[0]."));
  }
}

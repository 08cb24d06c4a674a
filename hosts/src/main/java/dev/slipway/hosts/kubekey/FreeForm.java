package dev.slipway.hosts.kubekey;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the settings of the kubelet or of kube-proxy, whose keys are theirs to judge. Both refuse a
 * quoted number and a bare quantity, so values get the type that their key calls for.
 */
final class FreeForm {
  private static final Pattern HOLDS_NUMBER =
      Pattern.compile(
          "\\w*(Percent|Port|QPS|Burst|Pods|PerCore|Files|PidsLimit|Adj|Bit|Pulls|Images|Workers)"
              + "|min|qps|burst|verbosity|evictionMaxPodGracePeriod");
  private static final Pattern HOLDS_TEXTS =
      Pattern.compile("\\w*(Reserved|Options)|eviction(Hard|Soft\\w*|MinimumReclaim)");

  private FreeForm() {}

  static ObjectNode read(Field map) {
    return object(map, false);
  }

  private static ObjectNode object(Field map, boolean ofTexts) {
    ObjectNode object = Json.object();
    map.entries().forEach((key, value) -> object.set(key, value(key, value, ofTexts)));
    return object;
  }

  private static JsonNode value(String key, Field field, boolean isText) {
    JsonNode node = field.node();
    String typed = field.typed();
    if (node.isObject()) {
      return object(field, HOLDS_TEXTS.matcher(key).matches());
    }
    if (node.isContainer() || node.isNull()) {
      return node.deepCopy();
    }
    if (isText || key.equals("reservedSystemCPUs")) {
      return Json.tree(typed);
    }
    if (node.isString() && typed.matches("-?\\d{1,9}") && HOLDS_NUMBER.matcher(key).matches()) {
      return Json.tree(Integer.parseInt(typed));
    }
    return typed.matches("(?i)true|false") ? Json.tree(Boolean.parseBoolean(typed)) : node;
  }
}

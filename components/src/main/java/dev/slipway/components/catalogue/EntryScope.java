package dev.slipway.components.catalogue;

import dev.slipway.components.catalogue.template.Scope;
import dev.slipway.components.catalogue.template.Template;
import dev.slipway.components.installer.Dotted;
import dev.slipway.components.installer.Settings;
import dev.slipway.components.stack.Passwords;
import dev.slipway.core.json.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The names that an entry's expressions see: facts, definitions and settings. */
record EntryScope(
    Settings settings, Map<String, Template> definitions, Passwords passwords, ObjectNode facts)
    implements Scope {
  static final String DEFAULT_CLASS = "defaultStorageClass";
  static final String CLASS = "storageClass";
  static final String CHART_VERSION = "chartVersion";
  static final String ITEM = "item";
  static final List<String> FACTS = List.of(DEFAULT_CLASS, CLASS, CHART_VERSION, ITEM);

  EntryScope with(String fact, JsonNode value) {
    return new EntryScope(settings, definitions, passwords, facts.deepCopy().set(fact, value));
  }

  /** The empty text leaves the fact unset. */
  EntryScope with(String fact, String text) {
    return text.isEmpty() ? this : with(fact, Json.tree(text));
  }

  @Override
  public JsonNode value(String name) {
    String head = Dotted.keys(name).getFirst();
    Template definition = definitions.get(head);
    if (definition != null) {
      JsonNode value = definition.fill(this);
      return head.equals(name) ? value : Dotted.get(value, name.substring(head.length() + 1));
    }
    return FACTS.contains(head) ? Dotted.get(facts, name) : settings.at(name);
  }

  @Override
  public boolean isGiven(String setting) {
    return settings.isGiven(setting);
  }

  @Override
  public String password(String name) {
    return passwords.named(name).reveal();
  }
}

package dev.slipway.schemas;

import dev.slipway.core.yaml.Yaml;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Why an editor should not offer a key.
 *
 * @param harmless the values at which {@code check} says nothing of it, as they would be typed
 * @param harmlessIfOff whether all values that ask for nothing are such
 */
record Caveat(Kind kind, List<JsonNode> harmless, boolean harmlessIfOff) {
  static final Caveat FORMER = new Caveat(Kind.FORMER, List.of(), false);
  static final Caveat DORMANT = new Caveat(Kind.DORMANT, List.of(), false);

  enum Kind {
    /** It is honoured, and has a newer spelling. */
    FORMER("", false),
    /** It has no effect, and whether that matters depends on other keys. */
    DORMANT("Has no effect. ", false),
    IGNORED("Has no effect. ", true),
    UNBUILT("Not built by Slipway, so `check` reports an error. ", true);

    final String preface;
    final boolean underlined;

    Kind(String preface, boolean underlined) {
      this.preface = preface;
      this.underlined = underlined;
    }
  }

  /** With the one value that is harmless: "off" for all that ask for nothing, "" for none. */
  static Caveat of(Kind kind, String usual) {
    boolean off = usual.equals("off");
    return new Caveat(kind, off || usual.isEmpty() ? List.of() : List.of(Yaml.parse(usual)), off);
  }
}

package dev.slipway.fleet.binding;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Binding;
import tools.jackson.core.JacksonException;

/**
 * What the hub must remember about a binding and has no field for. It is stored in an annotation,
 * in the same write as the clusters that it explains, since status may trail or be lost.
 *
 * @param templateDigest the template as it was when the policy's settings were last taken
 * @param divided whether the binding's clusters hold shares of the replicas, rather than all
 * @param affinity the affinity group in use
 * @param servedTrigger the last {@code rescheduleTriggeredAt} that was acted on
 */
public record Notes(
    int version,
    String templateDigest,
    boolean divided,
    String affinity,
    String scheduledAt,
    String servedTrigger) {
  public static final String ANNOTATION = "slipway.dev/notes";
  public static final int VERSION = 1;
  public static final Notes NONE = new Notes(VERSION, "", false, "", "", "");

  /** Notes that are missing or damaged read as none: the binding is then placed again. */
  public static Notes of(Binding binding) {
    try {
      Notes notes = Json.read(Json.parse(binding.object().annotation(ANNOTATION)), Notes.class);
      return notes.version == VERSION ? notes : NONE;
    } catch (JacksonException _) {
      return NONE;
    }
  }

  public Notes withTemplateDigest(String digest) {
    return new Notes(VERSION, digest, divided, affinity, scheduledAt, servedTrigger);
  }
}

package dev.slipway.fleet.doctor;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.fleet.api.FleetResources;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a cause is, or harms, in the fleet's terms.
 *
 * @param objects as in "Deployment shop/web"; a copy on a member counts as its template
 */
public record Concern(Set<String> objects, Set<String> members) {
  /** Joins a template's name and a member's into the name of a copy. */
  static final String ON = " on ";

  public static Concern of(Diagnosis.Verdict verdict) {
    Set<String> objects = new TreeSet<>();
    Set<String> members = new TreeSet<>();
    for (Ref ref : verdict.involved()) {
      int on = ref.name().lastIndexOf(ON);
      if (ref.is(FleetResources.CLUSTERS)) {
        members.add(ref.name());
      } else if (on > 0) {
        objects.add(new Ref(ref.kind(), ref.namespace(), ref.name().substring(0, on)).toString());
        members.add(ref.name().substring(on + ON.length()));
      } else {
        objects.add(ref.toString());
      }
    }
    return new Concern(objects, members);
  }
}

package dev.slipway.doctor.rules.traffic;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Complaints;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;

/**
 * An address that a container tries in vain.
 *
 * @param client the container's workload
 * @param service the one that the address means
 * @param place the setting that holds the address; "" if only the log names it
 * @param line the complaint; "" if it waits in silence
 * @param named whether the log names the address, so that it is not just one of its settings
 */
record FailedCall(
    Container container,
    Ref client,
    Address address,
    Optional<KubeObject> service,
    String place,
    Failure failure,
    String line,
    boolean named) {

  Pod pod() {
    return container.pod();
  }

  /** Such as "Deployment shop/web calls db:5432 (env DB_URL)". */
  String sentence() {
    return client + " calls " + address + (place.isEmpty() ? "" : " (" + place + ")");
  }

  /** Where the user changes the address. */
  String setting() {
    if (place.startsWith("key ")) {
      return place;
    }
    return (place.isEmpty() ? "the settings" : place) + " of " + client;
  }

  /** Notes a cause that the objects confirm. */
  void blame(Cause cause, Notes notes) {
    notes.cause(
        cause.explains(pod().ref()).withEvidence(line.isEmpty() ? List.of() : List.of(line)));
    confirm(notes);
  }

  /** A pod that passes for ready has no symptom yet. */
  void confirm(Notes notes) {
    if (pod().ready()) {
      notes.symptom(
          new Symptom(
              pod().ref(), Symptom.Weight.EARLY, Complaints.despiteReady(line), List.of(line)));
    }
  }
}

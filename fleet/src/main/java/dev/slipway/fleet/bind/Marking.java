package dev.slipway.fleet.bind;

import dev.slipway.fleet.binding.Rush;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.Pace;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes claim marks on templates. While many wait to be bound, a new template's follow after its
 * delivery: its binding holds the claim meanwhile, and members get it as it will be once marked.
 */
final class Marking implements AutoCloseable {
  private static final int WORKERS = 4;

  private record Debt(String uid, ClaimMarks marks) {}

  private final Templates templates;
  private final Rush rush;
  private final BooleanSupplier manyWait;
  private final Map<Ref, Debt> debts = new ConcurrentHashMap<>();
  private final WorkQueue<Ref> queue = new WorkQueue<>("claim marks");

  Marking(Templates templates, Rush rush, BooleanSupplier manyWait) {
    this.templates = templates;
    this.rush = rush;
    this.manyWait = manyWait;
  }

  void start() {
    queue.start(Pace.atMost(WORKERS).and(rush), this::pay);
  }

  @Override
  public void close() {
    queue.close();
  }

  /** Returns the template as it then is. */
  KubeObject now(KubeObject template, ClaimMarks marks) {
    debts.remove(Ref.of(template));
    return write(template, marks);
  }

  /** For a template whose binding is about to carry the marks. Returns it as it is or will be. */
  KubeObject soon(KubeObject template, ClaimMarks marks) {
    Ref ref = Ref.of(template);
    Debt debt = new Debt(template.uid(), marks);
    boolean isNew =
        ClaimMarks.holderOf(template).isEmpty()
            && template.annotation(Leftovers.ANNOTATION).isEmpty();
    if (!isNew || !(debt.equals(debts.get(ref)) || (rush.isOn() && manyWait.getAsBoolean()))) {
      return now(template, marks);
    }
    debts.put(ref, debt);
    queue.add(ref);
    return foreseen(template, marks);
  }

  /** A wrong guess would cost each member one more write, and no more. */
  static KubeObject foreseen(KubeObject template, ClaimMarks marks) {
    ObjectNode marked = template.copy();
    ObjectNode metadata = marked.withObjectProperty("metadata");
    marks.writeTo(metadata);
    // Alone among Kubernetes' kinds, a Deployment counts its annotations towards its generation.
    if (template.kind().equals(Resource.DEPLOYMENTS.kind())
        && !metadata.path("annotations").equals(template.metadata().path("annotations"))) {
      metadata.put("generation", Math.toIntExact(template.generation() + 1));
    }
    return new KubeObject(marked).frozen();
  }

  private Outcome pay(Ref ref) {
    Debt debt = debts.get(ref);
    if (debt != null) {
      if (templates.find(ref) instanceof Templates.Lookup.Found(KubeObject template)
          && template.uid().equals(debt.uid())) {
        write(template, debt.marks());
      }
      debts.remove(ref, debt);
    }
    return Outcome.DONE;
  }

  private KubeObject write(KubeObject template, ClaimMarks marks) {
    return marks
        .patchFor(template)
        .map(patch -> templates.patchMetadata(template, patch))
        .orElse(template);
  }
}

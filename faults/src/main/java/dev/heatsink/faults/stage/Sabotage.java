package dev.heatsink.faults.stage;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.LoaderClassPath;
import javassist.NotFoundException;
import javassist.expr.ExprEditor;
import javassist.expr.NewExpr;

/**
 * A fault put into the nodes, to show that the harness can fail. One class is rewritten and put
 * ahead on their class path, so the product has no switch for it.
 */
public enum Sabotage {
  /** A copy answers without proof that no invalidation is on its way. */
  NO_BARRIERS("dev.heatsink.session.Sequencer") {
    @Override
    void rewrite(CtClass type) throws NotFoundException, CannotCompileException {
      type.getDeclaredMethod("onArrival").setBody("{}");
    }
  },

  /** What was in flight on a lost link is sent again. */
  REPLAY("dev.heatsink.session.Replies") {
    @Override
    void rewrite(CtClass type) throws NotFoundException, CannotCompileException {
      type.getDeclaredMethod("onLost").insertBefore("if (!slots.isEmpty()) { rewind(); }");
    }
  },

  /** A settle applies its adds even if another has been quicker. */
  UNGUARDED_SETTLE("dev.heatsink.salt.Protocol") {
    @Override
    void rewrite(CtClass type) throws NotFoundException, CannotCompileException {
      type.getDeclaredMethod("write")
          .instrument(
              new ExprEditor() {
                @Override
                public void edit(NewExpr made) throws CannotCompileException {
                  if (made.getClassName().endsWith(".Guard")) {
                    made.replace("$_ = $proceed($1, \"no such field\", \"\", $4);");
                  }
                }
              });
    }
  };

  private final String victim;

  Sabotage(String victim) {
    this.victim = victim;
  }

  abstract void rewrite(CtClass type) throws NotFoundException, CannotCompileException;

  /** Writes the class to a directory, and returns the class path for nodes. */
  String install(Path directory) {
    ClassPool pool = new ClassPool();
    pool.appendClassPath(new LoaderClassPath(Sabotage.class.getClassLoader()));
    try {
      CtClass type = pool.get(victim);
      rewrite(type);
      if (!type.isModified()) {
        throw new NotFoundException("nothing was changed");
      }
      type.writeFile(directory.toString());
    } catch (NotFoundException | CannotCompileException | IOException e) {
      throw new IllegalStateException(this + " no longer applies to " + victim + ": " + e, e);
    }
    return directory + File.pathSeparator + Child.CLASS_PATH;
  }
}

//! One test file: loading it, and running the tests that it declares.

use std::rc::Rc;

use crate::{Diagnostic, Location, Pack};
use anyhow::anyhow;
use mlua::Value;

use super::scene::{Scene, Test};
use super::stage::Stage;
use super::{Verdict, methods};

/// Runs the tests that match a lower-case `filter`, and counts those that do not.
pub fn run(
    stage: &Rc<Stage>,
    pack: &Pack,
    path: &str,
    filter: &str,
) -> anyhow::Result<(Vec<Verdict>, usize)> {
    let whole_file_wanted = [path, &path["tests/".len()..]]
        .iter()
        .any(|name| name.to_lowercase() == filter);
    let wanted = |test: &&Test| whole_file_wanted || test.name.to_lowercase().contains(filter);
    let ran = with_tests(stage, pack, path, |tests, run| {
        let verdicts = tests.iter().filter(wanted).map(run);
        let verdicts = verdicts.collect::<anyhow::Result<Vec<_>>>()?;
        let filtered_out = tests.len() - verdicts.len();
        Ok((verdicts, filtered_out))
    });
    Ok(ran?.unwrap_or_else(|loaded| (vec![loaded], 0)))
}

/// Gives `body` the file's tests and a function that runs one, or else gives why it does not load.
pub fn with_tests<R>(
    stage: &Rc<Stage>,
    pack: &Pack,
    path: &str,
    body: impl FnOnce(&[Test], &dyn Fn(&Test) -> anyhow::Result<Verdict>) -> anyhow::Result<R>,
) -> anyhow::Result<Result<R, Verdict>> {
    let scene = Scene::new(stage, pack.name()).map_err(cannot_start)?;
    scene.enter(|| {
        let whole_file = Location::new(pack.name(), path, None);
        let loaded = attempt(stage, &format!("loading {path}"), &whole_file, || {
            let chunk = scene
                .compile(pack, path)
                .map_err(|error| diagnose(&error))?;
            scene.vm.call(&chunk, Value::Nil, &whole_file)
        })?;
        let tests = scene.declared.take().unwrap_or_default();
        if !loaded.passed {
            return Ok(Err(loaded));
        }
        let t = methods::table(&scene).map_err(cannot_start)?;
        body(&tests, &|test| run_test(&scene, test, &t)).map(Ok)
    })
}

fn run_test(scene: &Scene, test: &Test, t: &mlua::Table) -> anyhow::Result<Verdict> {
    let Some(body) = &test.body else {
        return Ok(Verdict {
            name: test.name.clone(),
            location: test.location.clone(),
            skipped: true,
            ..Verdict::default()
        });
    };
    // Before each, since the test before may have been stopped while it loaded a module.
    scene.seal().map_err(cannot_start)?;
    attempt(&scene.stage, &test.name, &test.location, || {
        (scene.vm).call(body, Value::Table(t.clone()), &test.location)?;
        if scene.stage.assertions.get() > 0 {
            return Ok(());
        }
        let problem = Diagnostic::error("it asserts nothing").at(test.location.clone());
        Err(problem.help("use `t:equal`, `t:near` or `t:ok`"))
    })
}

fn attempt(
    stage: &Stage,
    name: &str,
    location: &Location,
    body: impl FnOnce() -> Result<(), Diagnostic>,
) -> anyhow::Result<Verdict> {
    stage.reset()?;
    let result = stage.healthy().and_then(|()| body());
    // A failed handler is the likelier cause of whatever else went wrong.
    let error = stage.healthy().and(result).err();
    Ok(Verdict {
        name: name.to_owned(),
        location: location.clone(),
        passed: error.is_none(),
        skipped: false,
        error: error.map(|it| stage.packs.quote(it)),
        output: stage.take_output(),
    })
}

fn diagnose(error: &mlua::Error) -> Diagnostic {
    (error.downcast_ref().cloned()).unwrap_or_else(|| Diagnostic::error(error.to_string()))
}

fn cannot_start(error: mlua::Error) -> anyhow::Error {
    anyhow!("cannot start Lua: {error}")
}

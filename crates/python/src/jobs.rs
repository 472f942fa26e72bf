//! One function for each job.

use std::path::PathBuf;
use std::sync::Arc;

use creases::arrangement::Source;
use creases::boundary::Set;
use creases::check::{Original, Reading};
use creases::encoder::Extent;
use creases::regions::Method;
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::inputs::{Domain, Model, Shape, typed, typed_rows};
use crate::raise;
use crate::running::{Limits, run};

/// A network, or its widths as text.
#[derive(FromPyObject)]
pub enum Subject<'py> {
    Model(PyRef<'py, Model>),
    Widths(String),
}

impl Subject<'_> {
    fn read(self) -> PyResult<creases::bound::Subject> {
        Ok(match self {
            Self::Model(model) => creases::bound::Subject::Model(model.0.clone()),
            Self::Widths(widths) => creases::bound::Subject::Widths(widths.parse().map_err(raise)?),
        })
    }
}

/// How `regions` searches.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Search {
    count: bool,
    walk: bool,
    around: Option<Vec<String>>,
    steps: usize,
    max_cells: Option<std::num::NonZeroU64>,
    certify: bool,
}

#[pyfunction]
pub fn regions(
    py: Python,
    model: &Model,
    domain: &Domain,
    search: Search,
    limits: Limits,
) -> PyResult<Answer> {
    let Search { count, walk, around, steps, max_cells, certify } = search;
    let point = |point: Vec<String>| {
        point.iter().map(|x| Ok(typed(x)?.to_rational())).collect::<PyResult<_>>()
    };
    let method = match around.map(point).transpose()? {
        Some(point) => Method::Around { point, steps },
        None if walk => Method::Walk,
        None => Method::Split,
    };
    let options = creases::regions::Options {
        domain: domain.0.clone(),
        count,
        method,
        max_cells: max_cells.map(u64::from),
        statistics: false,
    };
    let job = if certify { creases::regions::certified_regions } else { creases::regions::regions };
    run(py, limits, |progress| {
        let found = job(&model.0, &options, progress)?;
        let mut answer = Answer::of(&found)?.with_proof(&found.proof);
        answer.cells = found.into_cells().map(Arc::new);
        Ok(match answer.cells.clone() {
            Some(cells) => answer.with_figure(move || Ok(cells.plot()?.into())),
            None => answer,
        })
    })
}

#[pyfunction]
pub fn range(
    py: Python,
    model: &Model,
    domain: &Domain,
    wanted: (bool, bool, bool),
    limits: Limits,
) -> PyResult<Answer> {
    let (extremes, lipschitz, property) = wanted;
    let options =
        creases::range::Options { domain: domain.0.clone(), extremes, lipschitz, property };
    run(py, limits, |progress| Answer::of(&creases::range::range(&model.0, &options, progress)?))
}

/// Which set `boundary` traces.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Traced {
    level: Option<String>,
    output: Option<usize>,
    argmin: bool,
    exact: bool,
}

#[pyfunction]
pub fn boundary(
    py: Python,
    model: &Model,
    domain: &Domain,
    traced: Traced,
    limits: Limits,
) -> PyResult<Answer> {
    let set = match (traced.level.as_deref().map(typed).transpose()?, traced.output) {
        (None, None) if traced.argmin => Set::Argmin,
        (None, None) => Set::Usual,
        _ if traced.argmin => return Err(raise("argmin does not go with a level or an output")),
        (level, output) => Set::Level { output, level: level.unwrap_or_default() },
    };
    let options = creases::boundary::Options { domain: domain.0.clone(), set, exact: traced.exact };
    run(py, limits, |progress| {
        let found = Arc::new(creases::boundary::boundary(&model.0, &options, progress)?);
        let (drawn, complex) = (found.clone(), &found.complex);
        let faces: Vec<_> = complex.faces.iter().map(|face| &face.vertices).collect();
        let extra =
            serde_json::json!({"points": complex.vertices, "edges": complex.edges, "faces": faces});
        let mut answer = Answer::of(&*found)?.with_figure(move || Ok(drawn.plot().into()));
        answer.extra = Some(extra.to_string());
        Ok(answer.with_mesh(move |path| found.save_mesh(path)))
    })
}

#[pyfunction]
pub fn bound(py: Python, subject: Subject) -> PyResult<Answer> {
    let subject = subject.read()?;
    run(py, Limits::default(), |_| Answer::of(&creases::bound::bound(&subject)))
}

/// A network, typed rows, or a file or a family's name.
#[derive(FromPyObject)]
pub enum Hyperplanes<'py> {
    Model(PyRef<'py, Model>),
    Path(PathBuf),
    Rows(Vec<Vec<String>>),
}

#[pyfunction]
pub fn arrangement(
    py: Python,
    hyperplanes: Hyperplanes,
    faces: bool,
    limits: Limits,
) -> PyResult<Answer> {
    let source = match hyperplanes {
        Hyperplanes::Model(model) => Source::first_layer(&model.0),
        Hyperplanes::Path(path) => creases::arrangement::load(&path, &Default::default()),
        Hyperplanes::Rows(rows) => Source::from_rows(&typed_rows(&rows)?),
    };
    run(py, limits, |progress| {
        let source = source?;
        let answer = Answer::of(&creases::arrangement::count(&source, faces, progress))?;
        Ok(answer.with_figure(move || creases::arrangement::plot(&source.arrangement)))
    })
}

#[pyfunction]
pub fn encodable(
    py: Python,
    shape: &Shape,
    latent: Option<usize>,
    secants: bool,
    limits: Limits,
) -> PyResult<Answer> {
    let shape = shape.0.clone();
    run(py, limits, |progress| {
        let found = creases::encodable::encodable(
            &shape,
            creases::encodable::Options { latent, secants },
            progress,
        )?;
        Ok(Answer::of(&found)?
            .with_proof(&found.proof)
            .with_figure(move || Ok(found.figure(&shape))))
    })
}

#[pyfunction]
pub fn embeds(
    py: Python,
    shape: &Shape,
    model: &Model,
    options: (Option<usize>, Option<usize>, bool),
    limits: Limits,
) -> PyResult<Answer> {
    let (latent, code_layer, quick) = options;
    let options = creases::encoder::Options {
        code_layer,
        latent,
        extent: if quick { Extent::UntilCollision } else { Extent::Whole },
    };
    run(py, limits, |progress| {
        let found = Arc::new(creases::encoder::embeds(&shape.0, &model.0, options, progress)?);
        let drawn = found.clone();
        let answer =
            Answer::of(&*found)?.with_proof(&found.proof).with_figure(move || Ok(drawn.figure()));
        Ok(answer.with_mesh(move |path| found.save_mesh(path)))
    })
}

#[pyfunction]
pub fn complexity(py: Python, shape: &Shape, limits: Limits) -> PyResult<Answer> {
    run(py, limits, |progress| {
        let both = Arc::new((creases::complexity::complexity(&shape.0, progress), shape.0.clone()));
        let drawn = both.clone();
        let answer = Answer::of(&both.0)?
            .with_proof(&both.0.proof)
            .with_figure(move || Ok(drawn.0.figure(&drawn.1)));
        Ok(answer.with_mesh(move |path| both.0.save_pieces(&both.1, path)))
    })
}

#[pyfunction]
pub fn defeat(
    py: Python,
    subject: Subject,
    curve: &str,
    against: Option<&str>,
    code_layer: Option<usize>,
) -> PyResult<Answer> {
    let (curve, against) =
        (curve.parse().map_err(raise)?, against.map(str::parse).transpose().map_err(raise)?);
    let subject = subject.read()?;
    run(py, Limits::default(), |_| {
        let found = creases::defeat::defeat(
            &subject,
            creases::defeat::Options { curve, against, code_layer },
        )?;
        let (answer, found) = (Answer::of(&found)?.with_proof(&found.proof), Arc::new(found));
        let drawn = found.clone();
        Ok(answer
            .with_figure(move || Ok(drawn.figure()))
            .with_mesh(move |path| found.to_manifold()?.save(path)))
    })
}

/// An answer that has a certificate, or a certificate's file.
#[derive(FromPyObject)]
pub enum Proved<'py> {
    Answer(PyRef<'py, Answer>),
    Path(PathBuf),
}

/// Something that a certificate should be about.
#[derive(FromPyObject)]
pub enum About<'py> {
    Model(PyRef<'py, Model>),
    Shape(PyRef<'py, Shape>),
    Path(PathBuf),
}

#[pyfunction]
pub fn check(
    py: Python,
    proved: Proved,
    about: Vec<About>,
    code_layer: Option<usize>,
) -> PyResult<Answer> {
    let certificate = match proved {
        Proved::Answer(answer) => answer
            .proof
            .certificate
            .clone()
            .ok_or_else(|| raise("this answer has no certificate"))?,
        Proved::Path(path) => creases::load_certificate(&path).map_err(raise)?,
    };
    let original = |about| match about {
        About::Model(model) => {
            Ok(("the network".into(), Original::Model { model: model.0.clone(), code_layer }))
        }
        About::Shape(shape) => Ok(("the shape".into(), Original::Shape((*shape.0).clone()))),
        About::Path(path) => {
            let original = creases::check::load_original(
                &path,
                &certificate,
                &Reading { code_layer, ..Reading::default() },
            );
            Ok((path.display().to_string(), original.map_err(raise)?))
        }
    };
    let originals = about.into_iter().map(original).collect::<PyResult<Vec<_>>>()?;
    run(py, Limits::default(), |progress| {
        Answer::of(&creases::check::check_until(&certificate, &originals, progress))
    })
}

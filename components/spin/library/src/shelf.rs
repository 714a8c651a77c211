//! The repositories of the bundle, each opened when a request first names it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Error, Result};
use inquest_corpus::bundle::{Bundled, CATALOGUE, Catalogue};
use inquest_corpus::requests::{Request, Scope};
use inquest_corpus::{Clock, Corpus, Fault, Origin, Readable};
use inquest_pipeline::spelling::suggest;

use crate::file::File;
use crate::repository::Repository;

thread_local! {
    static SHELF: OnceCell<Rc<Shelf>> = const { OnceCell::new() };
}

pub struct Shelf {
    pub repositories: Vec<Bundled>,
    opened: RefCell<HashMap<usize, Arc<Repository>>>,
}

impl Shelf {
    pub fn get() -> Result<Rc<Shelf>> {
        if let Some(shelf) = SHELF.with(|shelf| shelf.get().cloned()) {
            return Ok(shelf);
        }
        let catalogue = Catalogue::parse(&File::open(CATALOGUE)?.whole()?).map_err(Error::msg)?;
        let read = Rc::new(Shelf { repositories: catalogue.repositories, opened: RefCell::default() });
        Ok(SHELF.with(|shelf| shelf.get_or_init(|| read).clone()))
    }

    /// A repository that is named twice counts once.
    pub fn corpus(&self, scope: &Scope) -> Result<Corpus> {
        let mut places = Vec::new();
        for name in scope.specs(Origin::Network)? {
            let place = self.place_of(name)?;
            places.extend((!places.contains(&place)).then_some(place));
        }
        Ok(Corpus::new(places.into_iter().map(|place| self.open(place)).collect::<Result<_>>()?))
    }

    pub fn answer<R: Request>(&self, request: R, clock: &Arc<dyn Clock>) -> Result<R::Reply> {
        request.check(Origin::Network)?;
        let corpus = self.corpus(request.scope())?;
        request.answer(&corpus, Origin::Network, clock)
    }

    fn place_of(&self, name: Option<&str>) -> Result<usize, Fault> {
        let names = || self.repositories.iter().map(|about| about.name.as_str());
        match name {
            None if self.repositories.len() == 1 => Ok(0),
            None => Err(Fault::invalid(format!(
                "name one of this bundle's repositories: {}",
                Vec::from_iter(names()).join(", ")
            ))),
            Some(name) => names().position(|known| known == name).ok_or_else(|| {
                Fault::not_found(format!(
                    "this bundle has no repository `{name}`. {}",
                    suggest(name, names())
                ))
            }),
        }
    }

    fn open(&self, place: usize) -> Result<Arc<dyn Readable>> {
        if let Some(repository) = self.opened.borrow().get(&place) {
            return Ok(repository.clone());
        }
        let repository = Arc::new(Repository::open(place, self.repositories[place].clone())?);
        self.opened.borrow_mut().insert(place, repository.clone());
        Ok(repository)
    }
}

//! What the checker knows as it goes. Each part is a type of its own, and none of them checks code.

mod errors;
mod inference;
mod inputs;
mod members;
mod names;
mod scope;
mod sources;
mod tasks;

pub(super) use self::errors::Errors;
pub(super) use self::inference::Inference;
pub(super) use self::inputs::{FieldSite, InputItem, Inputs};
pub(super) use self::members::{Referent, members_of};
pub(super) use self::names::{Entity, Names};
pub(super) use self::scope::{Context, Exit, Pure, PureKind, Scope};
pub(super) use self::sources::{
    DefaultValue, FieldDecl, FieldDecls, Geometry, GlobalSource, RecordSource, Sources,
    UNNAMED_RECORD,
};
pub(super) use self::tasks::{Start, Task, Tasks};

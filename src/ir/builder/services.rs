//! Calls on services: Rust closures that run when the code does, and are given its host.
//!
//! A *temporary* is something that the host keeps alive until the code releases it. The builder
//! only counts the calls that may leave one, so that code with none need release nothing.

use super::Builder;
use crate::diagnostic::Diagnostic;
use crate::ir::{CheckedOp, Service, ServiceId, Stmt, Word};

type Fallible<T> = Result<T, Diagnostic>;

/// What a service can give back.
pub(crate) trait IntoWord {
    fn into_word(self) -> i64;
}

impl IntoWord for i64 {
    fn into_word(self) -> i64 {
        self
    }
}

impl IntoWord for bool {
    fn into_word(self) -> i64 {
        self.into()
    }
}

impl IntoWord for () {
    fn into_word(self) -> i64 {
        0
    }
}

impl<H> Builder<H> {
    /// Calls a service that may end the run with an error, and that leaves no temporaries.
    pub fn call_runtime<const N: usize, R: IntoWord>(
        &self,
        name: &'static str,
        args: [Word; N],
        service: impl Fn(&mut H, [i64; N]) -> Fallible<R> + Send + Sync + 'static,
    ) -> Word {
        self.call_variadic(name, &args, move |host, words| {
            service(host, std::array::from_fn(|index| words[index]))
        })
    }

    /// Like [`call_runtime`](Self::call_runtime), with any number of arguments.
    pub fn call_variadic<R: IntoWord>(
        &self,
        name: &'static str,
        args: &[Word],
        service: impl Fn(&mut H, &[i64]) -> Fallible<R> + Send + Sync + 'static,
    ) -> Word {
        let service = Service::new(name, move |host, words| service(host, words).map(R::into_word));
        self.call_service(service, args)
    }

    /// Calls a service that cannot fail, and that leaves no temporaries.
    pub fn call_infallible<const N: usize, R: IntoWord>(
        &self,
        name: &'static str,
        args: [Word; N],
        service: impl Fn(&mut H, [i64; N]) -> R + Send + Sync + 'static,
    ) -> Word {
        self.call_runtime(name, args, move |host, words| Ok(service(host, words)))
    }

    /// Calls a service that may leave temporaries, such as one that makes a list.
    pub fn call_allocating<const N: usize, R: IntoWord>(
        &self,
        name: &'static str,
        args: [Word; N],
        service: impl Fn(&mut H, [i64; N]) -> Fallible<R> + Send + Sync + 'static,
    ) -> Word {
        self.note_allocating_call();
        self.call_runtime(name, args, service)
    }

    /// Like [`call_allocating`](Self::call_allocating), with any number of arguments.
    pub fn call_allocating_variadic<R: IntoWord>(
        &self,
        name: &'static str,
        args: &[Word],
        service: impl Fn(&mut H, &[i64]) -> Fallible<R> + Send + Sync + 'static,
    ) -> Word {
        self.note_allocating_call();
        self.call_variadic(name, args, service)
    }

    /// Counts a call that may leave temporaries.
    pub fn note_allocating_call(&self) {
        let mut totals = self.totals();
        totals.allocating_calls += 1;
        self.totals.set(totals);
    }

    /// Ends the run with an error, which is worded from the arguments.
    pub fn trap(
        &self,
        name: &'static str,
        args: &[Word],
        error: impl Fn(&H, &[i64]) -> Diagnostic + Send + Sync + 'static,
    ) {
        let service =
            self.add_service(Service::new(name, move |host, words| Err(error(host, words))));
        self.emit(Stmt::Trap { service, args: args.to_vec(), site: self.site() });
    }

    pub(super) fn arithmetic_trap(&self, op: CheckedOp) -> ServiceId {
        let (known, error) = (&self.arithmetic_traps[op as usize], self.arithmetic_error);
        let trap = known.get().unwrap_or_else(|| {
            let report =
                move |_: &mut H, operands: &[i64]| Err(error(op, operands[0], operands[1]));
            self.add_service(Service::new("arithmetic_error", report))
        });
        known.set(Some(trap));
        trap
    }

    fn call_service(&self, service: Service<H>, args: &[Word]) -> Word {
        let (service, result, site) = (self.add_service(service), self.register(), self.site());
        self.emit(Stmt::Host { service, args: args.to_vec(), result: Some(result), site });
        result.into()
    }

    fn add_service(&self, service: Service<H>) -> ServiceId {
        let mut services = self.services.borrow_mut();
        services.push(service);
        ServiceId(services.len() as u32 - 1)
    }
}

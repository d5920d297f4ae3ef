" Vim takes other kinds of .rules files for granted, so this has to overrule it.
autocmd BufNewFile,BufRead *.rules if expand('<afile>:p') !~# '/rules\.d/' | set filetype=rulesim | endif

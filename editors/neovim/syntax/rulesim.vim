" Colours for rules files. Keywords are contextual, so most count only before another word.
if exists('b:current_syntax')
  finish
endif

syntax match rulesimType /\v<\u\k*\l\k*>/
syntax match rulesimNumber /\v<\d[0-9_]*>/
syntax match rulesimKeyword /\v\.@1<!<%(adding|alike|along|as|at|blocked|bound|by|carry|codes|cost|distinct|each|every|facing|fold|from|goal|holding|join|mark|maximize|minimize|modulo|move|of|on|outside|packed|place|placing|push|remove|shape|split|step|take|times|to|turn|values|via|with)\ze\s+%(in>)@!%(\k|[-"'([{]\S@=|\{)/
syntax match rulesimDeclaration /\v^%(accept|assume|cases|def|generate|input|layer|legend|parts|piece|plan|priority|record|regions|rule|run|search|shape|tests|tiles|usually|world)>/
syntax match rulesimDeclaration /\v^memo\s+def>/
syntax match rulesimKeyword /\v^\s+\zs%(answer\ze\s*\{|%(draw|memory|time)\ze\s+\d|files\ze\s+"|group\ze\s+\k+\s+%(worth|\{))|<worth\ze\s+\d/
syntax keyword rulesimDeclaration let var
syntax keyword rulesimKeyword after and break continue else endless ensure for grid if in is lines match not or print
syntax keyword rulesimKeyword repeat solid stable stay stop together try until when while within
syntax keyword rulesimConstant true false none forever north south east west up down here left right around
syntax keyword rulesimConstant north_east north_west south_east south_west straight sides diagonals compass touching
syntax match rulesimKeyword /\v<%(falls\s+off|blank\s+lines?)>/
syntax match rulesimKeyword /\v<%(count\s+ways|longest\s+way)>/
syntax match rulesimKeyword /\v%(<until\s+)@<=repeated>/
syntax match rulesimComment /#.*/ contains=@Spell
syntax match rulesimPicture /|[^}]*/
syntax region rulesimText start=/'/ skip=/\\./ end=/'/ oneline
syntax region rulesimText start=/"/ skip=/\\./ end=/"/ oneline

highlight default link rulesimComment Comment
highlight default link rulesimConstant Constant
highlight default link rulesimDeclaration Structure
highlight default link rulesimKeyword Keyword
highlight default link rulesimNumber Number
highlight default link rulesimPicture String
highlight default link rulesimText String
highlight default link rulesimType Type

let b:current_syntax = 'rulesim'
